//! Checks what C passes, as far as that can be done.

use std::ffi::{CStr, c_char, c_int};
use std::ptr::NonNull;

use xc_integrate::ndarray::{ArrayView, Dimension, IntoDimension};

#[derive(Debug, thiserror::Error)]
pub(crate) enum ArgumentError {
    #[error("{0} is a null pointer")]
    Null(&'static str),
    #[error("{name} is {found}; it must be {expected}")]
    Value { name: &'static str, found: c_int, expected: &'static str },
    #[error("{0} would be larger than any memory")]
    TooLarge(&'static str),
    #[error("{0} is not UTF-8 text")]
    NotText(&'static str),
    #[error("this call needs a functional made from a name or from Libxc's numbers")]
    NotNamed,
    #[error("{0} must all be given, or all be null")]
    Incomplete(&'static str),
}

type Checked<T> = Result<T, ArgumentError>;

pub(crate) fn given<T>(name: &'static str, argument: Option<T>) -> Checked<T> {
    argument.ok_or(ArgumentError::Null(name))
}

pub(crate) fn count(name: &'static str, found: c_int) -> Checked<usize> {
    found.try_into().map_err(|_| ArgumentError::Value { name, found, expected: "0 or more" })
}

/// The value that a constant stands for. Constants are plain integers, since C can pass any number for an enum.
pub(crate) fn choice<T: Copy>(name: &'static str, found: c_int, values: &[(c_int, T)]) -> Checked<T> {
    let value = values.iter().find(|(constant, _)| *constant == found).map(|&(_, value)| value);
    value.ok_or(ArgumentError::Value {
        name,
        found,
        expected: "one of the constants that the header names for it",
    })
}

pub(crate) unsafe fn text<'a>(name: &'static str, start: *const c_char) -> Checked<&'a str> {
    given(name, unsafe { optional_text(name, start) }?)
}

pub(crate) unsafe fn optional_text<'a>(name: &'static str, start: *const c_char) -> Checked<Option<&'a str>> {
    let text = (!start.is_null()).then(|| unsafe { CStr::from_ptr(start) }.to_str());
    text.transpose().map_err(|_| ArgumentError::NotText(name))
}

/// An empty array may be null, as `malloc(0)` and an empty `std::vector` give.
pub(crate) unsafe fn slice<'a, T>(name: &'static str, start: *const T, length: usize) -> Checked<&'a [T]> {
    match length {
        0 => Ok(&[]),
        _ if start.is_null() => Err(ArgumentError::Null(name)),
        _ if length > isize::MAX as usize / size_of::<T>() => Err(ArgumentError::TooLarge(name)),
        _ => Ok(unsafe { std::slice::from_raw_parts(start, length) }),
    }
}

pub(crate) unsafe fn array<'a, S: IntoDimension>(
    name: &'static str,
    start: *const f64,
    shape: S,
) -> Checked<ArrayView<'a, f64, S::Dim>> {
    let shape = shape.into_dimension();
    let values = unsafe { slice(name, start, shape.size_checked().unwrap_or(usize::MAX)) }?;
    ArrayView::from_shape(shape, values).map_err(|_| ArgumentError::TooLarge(name))
}

/// The caller's memory, which may be uninitialised. It is checked before the work, and written after it.
pub(crate) struct Output<T>(NonNull<T>);

impl<T> Output<T> {
    pub unsafe fn new(name: &'static str, start: *mut T) -> Checked<Self> {
        given(name, unsafe { Self::optional(start) })
    }

    pub unsafe fn optional(start: *mut T) -> Option<Self> {
        NonNull::new(start).map(Self)
    }

    pub fn set(self, value: T) {
        self.fill([value]);
    }

    pub fn fill(self, values: impl IntoIterator<Item = T>) {
        // SAFETY: the header gives each output's length, which the caller of `new` vouched for.
        values.into_iter().enumerate().for_each(|(index, value)| unsafe { self.0.add(index).write(value) });
    }
}

impl<T> Output<*mut T> {
    pub fn set_handle(self, value: T) {
        self.set(Box::into_raw(Box::new(value)));
    }
}
