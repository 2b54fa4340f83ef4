//! Finds the machine's adapters, ranks them and opens them.

use wgpu::{DeviceType, Features};

use crate::device::Gpu;
use crate::records::{BINDINGS, WORKGROUP_BYTES};
use crate::self_test;

/// What the f64 plane and the pointwise program need.
const F64_FEATURES: Features =
    Features::SHADER_F64.union(Features::SHADER_INT64).union(Features::SHADER_INT64_ATOMIC_ALL_OPS);

/// Set to 0, this environment variable withholds f64 from every adapter.
const F64_VARIABLE: &str = "XC_INTEGRATE_GPU_F64";

/// Why there is no GPU to run on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum GpuUnavailable {
    #[error("no Vulkan, Metal or DX12 adapter was found")]
    NoAdapter,
    #[error("{adapter} is a software adapter, slower than the CPU backend")]
    Software { adapter: String },
    #[error("{adapter} lacks {missing}")]
    MissingFeatures { adapter: String, missing: String },
    #[error("{adapter} could not be opened: {cause}")]
    NotOpened { adapter: String, cause: String },
    #[error("{adapter} failed the self-test: {cause}")]
    FailedSelfTest { adapter: String, cause: String },
    #[error("matrices of {functions} functions pass the {limit_mib} MiB that they may take on {adapter}")]
    TooSmall { adapter: String, functions: usize, limit_mib: usize },
}

/// A GPU, or a software driver, that has not been opened.
#[derive(Clone, Debug)]
pub struct Adapter {
    adapter: wgpu::Adapter,
    info: wgpu::AdapterInfo,
    has_f64: bool,
}

impl Adapter {
    /// Every adapter, the best first: those with f64 before those without, discrete cards first among each,
    /// and software last.
    pub fn all() -> Vec<Self> {
        // On a platform with no graphics API compiled in, wgpu would panic.
        if wgpu::Instance::enabled_backend_features().is_empty() {
            return Vec::new();
        }
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.flags = wgpu::InstanceFlags::empty();
        let found =
            pollster::block_on(wgpu::Instance::new(descriptor).enumerate_adapters(wgpu::Backends::PRIMARY));
        let allows_f64 = std::env::var_os(F64_VARIABLE).is_none_or(|value| value != "0");
        let describe = |adapter: wgpu::Adapter| Self {
            has_f64: allows_f64 && adapter.features().contains(F64_FEATURES),
            info: adapter.get_info(),
            adapter,
        };
        let mut adapters: Vec<_> = found.into_iter().map(describe).collect();
        adapters.sort_by_key(Self::rank);
        adapters
    }

    /// Windows lists a card once for each API, so adapters of equal rank share their API too.
    fn rank(&self) -> [bool; 4] {
        [self.is_software(), !self.has_f64, !self.is_discrete(), self.info.backend != wgpu::Backend::Vulkan]
    }

    /// The name that the driver gives it.
    pub fn name(&self) -> &str {
        &self.info.name
    }

    /// The graphics API, with the driver's name and version where it tells them.
    pub fn driver(&self) -> String {
        format!("{:?} {} {}", self.info.backend, self.info.driver, self.info.driver_info)
            .trim_end()
            .to_owned()
    }

    /// Whether it runs whole passes. Without f64 it does the f32 tiles, and the CPU does the rest.
    pub fn has_f64(&self) -> bool {
        self.has_f64
    }

    /// Whether it is a program on the CPU, such as lavapipe.
    pub fn is_software(&self) -> bool {
        self.info.device_type == DeviceType::Cpu
    }

    /// Whether it is a card with memory of its own.
    pub fn is_discrete(&self) -> bool {
        self.info.device_type == DeviceType::DiscreteGpu
    }

    /// The same adapter, used as if it had no f64.
    #[must_use]
    pub fn without_f64(self) -> Self {
        Self { has_f64: false, ..self }
    }

    /// Opens the device and runs the self-test on it.
    pub fn open(&self) -> Result<Gpu, GpuUnavailable> {
        let (limits, name) = (self.adapter.limits(), || self.name().to_owned());
        let lacks = |missing: String| Err(GpuUnavailable::MissingFeatures { adapter: name(), missing });
        if (limits.max_storage_buffers_per_shader_stage as usize) < BINDINGS.len() {
            return lacks(format!("{} storage buffers a shader", BINDINGS.len()));
        }
        if limits.max_compute_workgroup_storage_size < WORKGROUP_BYTES {
            return lacks(format!("{} KiB of workgroup memory", WORKGROUP_BYTES >> 10));
        }
        let descriptor = wgpu::DeviceDescriptor {
            required_features: if self.has_f64 { F64_FEATURES } else { Features::empty() },
            required_limits: limits,
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(self.adapter.request_device(&descriptor))
            .map_err(|cause| GpuUnavailable::NotOpened { adapter: name(), cause: cause.to_string() })?;
        let gpu = Gpu::new(self.clone(), device, queue);
        self_test::run(&gpu).map_err(|cause| GpuUnavailable::FailedSelfTest { adapter: name(), cause })?;
        Ok(gpu)
    }

    fn open_if_allowed(&self, takes_software: bool) -> Result<Gpu, GpuUnavailable> {
        if self.is_software() && !takes_software {
            return Err(GpuUnavailable::Software { adapter: self.name().to_owned() });
        }
        self.open()
    }
}

/// One line of a list of the machine's devices.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AdapterReport {
    /// Its name, driver and precision.
    pub adapter: Adapter,
    /// Whether it could be opened and passed the self-test.
    pub self_test: Result<(), GpuUnavailable>,
    /// Whether it is the first real GPU that [`Gpu::open_nth`] takes.
    pub is_chosen: bool,
    /// Why, or why not.
    pub reason: String,
}

/// Opens and tests every adapter, the best first.
pub fn survey_adapters() -> Vec<AdapterReport> {
    let mut has_chosen = false;
    let report = |adapter: Adapter| {
        let self_test = adapter.open().map(drop);
        let (is_chosen, reason) = match &self_test {
            Err(failure) => (false, failure.to_string()),
            Ok(()) if adapter.is_software() => {
                (false, GpuUnavailable::Software { adapter: adapter.name().to_owned() }.to_string())
            }
            Ok(()) if has_chosen => (false, "another adapter comes first".to_owned()),
            Ok(()) => (true, "it is the best adapter that passed the self-test".to_owned()),
        };
        has_chosen |= is_chosen;
        AdapterReport { adapter, self_test, is_chosen, reason }
    };
    Adapter::all().into_iter().map(report).collect()
}

impl Gpu {
    /// One of the equally good best adapters, counting round them: each process of a node passes its own index.
    pub fn open_nth(index: usize, takes_software: bool) -> Result<Self, GpuUnavailable> {
        let mut first_failure = None;
        for equals in Adapter::all().chunk_by_mut(|a, b| a.rank() == b.rank()) {
            equals.rotate_left(index % equals.len());
            for adapter in equals {
                match adapter.open_if_allowed(takes_software) {
                    Ok(gpu) => return Ok(gpu),
                    Err(failure) => first_failure = first_failure.or(Some(failure)),
                }
            }
        }
        Err(first_failure.unwrap_or(GpuUnavailable::NoAdapter))
    }

    /// The best real GPU or, if there is none, a software adapter.
    pub fn open_any() -> Result<Self, GpuUnavailable> {
        Self::open_nth(0, true)
    }
}
