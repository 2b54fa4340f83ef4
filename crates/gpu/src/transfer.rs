//! Makes buffers, submits dispatches over them, and reads them back.

use std::borrow::Cow;
use std::ops::Range;

use bytemuck::{Pod, cast_slice};
use wgpu::{BindGroup, Buffer, BufferUsages, ComputePipeline};
use xc_integrate_core::pass::PassError;

use crate::device::{Fault, Gpu};

/// A binding cannot be smaller than one of its records.
const LEAST_BYTES: usize = 256;

/// A pipeline, its buffers, and its workgroups along each dimension.
pub type Dispatch<'a> = (&'a ComputePipeline, &'a BindGroup, [usize; 3]);

/// Work that was submitted, and the results that it will bring back.
pub struct Submission {
    index: wgpu::SubmissionIndex,
    staging: Buffer,
    parts: Vec<Range<usize>>,
}

/// The results of a submission.
pub struct Returned {
    bytes: wgpu::BufferView,
    parts: Vec<Range<usize>>,
}

impl Returned {
    pub fn part<T: Pod>(&self, index: usize) -> &[T] {
        cast_slice(&self.bytes[self.parts[index].clone()])
    }
}

impl Gpu {
    /// A buffer of zeros.
    pub(crate) fn buffer(&self, label: &str, bytes: usize) -> Result<Buffer, PassError> {
        if bytes > self.budget.binding_bytes {
            let (needed, limit) = (bytes.div_ceil(1 << 20), self.budget.binding_bytes >> 20);
            let cause = format!("the {label} need {needed} MiB, but a buffer may have {limit} MiB");
            return Err(PassError::Device(cause));
        }
        let copies = BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        Ok(self.allocate(label, bytes, BufferUsages::STORAGE | BufferUsages::UNIFORM | copies))
    }

    fn allocate(&self, label: &str, bytes: usize, usage: BufferUsages) -> Buffer {
        let size = if self.is_due(Fault::Allocation) { 1 << 62 } else { bytes.max(LEAST_BYTES) as u64 };
        let descriptor =
            wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation: false };
        self.device.create_buffer(&descriptor)
    }

    pub(crate) fn upload<T: Pod>(&self, label: &str, values: &[T]) -> Result<Buffer, PassError> {
        let buffer = self.buffer(label, size_of_val(values))?;
        self.queue.write_buffer(&buffer, 0, cast_slice(values));
        Ok(buffer)
    }

    /// The bytes of the device's widest float type.
    pub(crate) fn float_bytes(&self) -> usize {
        if self.adapter().has_f64() { size_of::<f64>() } else { size_of::<f32>() }
    }

    /// Numbers in the device's widest float type.
    pub(crate) fn narrow<'a>(&self, values: &'a [f64]) -> Cow<'a, [u8]> {
        if self.adapter().has_f64() {
            return cast_slice(values).into();
        }
        let narrowed: Vec<_> = values.iter().map(|&value| (value as f32).to_ne_bytes()).collect();
        narrowed.into_flattened().into()
    }

    /// The inverse of [`Self::narrow`].
    pub(crate) fn widen<'a>(&self, bytes: &'a [u8]) -> Cow<'a, [f64]> {
        if self.adapter().has_f64() {
            return cast_slice(bytes).into();
        }
        cast_slice::<_, f32>(bytes).iter().map(|&value| f64::from(value)).collect()
    }

    /// Takes buffers in the order of their bindings.
    pub(crate) fn bind(&self, layout: &wgpu::BindGroupLayout, buffers: &[&Buffer]) -> BindGroup {
        let entries: Vec<_> = (0..)
            .zip(buffers)
            .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    /// Submits dispatches, after which the first so many bytes of each `wanted` buffer come back.
    pub(crate) fn submit(
        &self,
        dispatches: &[Dispatch],
        wanted: &[(&Buffer, usize)],
    ) -> Result<Submission, PassError> {
        self.check_alive()?;
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut compute = encoder.begin_compute_pass(&Default::default());
        for &(pipeline, group, [x, y, z]) in dispatches.iter().filter(|(.., counts)| !counts.contains(&0)) {
            compute.set_pipeline(pipeline);
            compute.set_bind_group(0, group, &[]);
            compute.dispatch_workgroups(x as u32, y as u32, z as u32);
        }
        drop(compute);
        let padded = |bytes: usize| bytes.next_multiple_of(size_of::<f64>());
        let total = wanted.iter().map(|&(_, bytes)| padded(bytes)).sum();
        let staging = self.allocate("results", total, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let (mut parts, mut start) = (Vec::new(), 0);
        for &(buffer, bytes) in wanted {
            encoder.copy_buffer_to_buffer(buffer, 0, &staging, start as u64, bytes as u64);
            parts.push(start..start + bytes);
            start += padded(bytes);
        }
        if self.is_due(Fault::Loss) {
            self.device.destroy();
        }
        let index = self.queue.submit([encoder.finish()]);
        let index = index.ok_or_else(|| PassError::Device("it refused the work".to_owned()))?;
        // A mapping that fails shows as an error from `get_mapped_range`.
        staging.map_async(wgpu::MapMode::Read, .., |_| {});
        Ok(Submission { index, staging, parts })
    }

    /// Waits for a submission.
    pub(crate) fn finish(&self, submission: Submission) -> Result<Returned, PassError> {
        let Submission { index, staging, parts } = submission;
        self.wait(index)?;
        let bytes = staging.get_mapped_range(..).map_err(|error| PassError::Device(error.to_string()))?;
        Ok(Returned { bytes, parts })
    }
}
