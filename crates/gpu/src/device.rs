//! Finds an adapter, opens it, and moves data to and from it.

use bytemuck::Pod;
use wgpu::{Buffer, BufferUsages, DeviceType, Features};
use xc_integrate_core::basis::Basis;
use xc_integrate_core::pass::PassError;

use crate::records::BINDINGS;
use crate::self_test;

const FEATURES: Features =
    Features::SHADER_F64.union(Features::SHADER_INT64).union(Features::SHADER_INT64_ATOMIC_ALL_OPS);

/// Why there is no GPU to run on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say it")]
pub enum GpuUnavailable {
    #[error("no Vulkan adapter was found")]
    NoAdapter,
    #[error("the only Vulkan adapter, {adapter}, is a software one")]
    OnlySoftware { adapter: String },
    #[error("{adapter} lacks {missing}")]
    MissingFeatures { adapter: String, missing: String },
    #[error("{adapter} could not be opened: {cause}")]
    NotOpened { adapter: String, cause: String },
    #[error("{adapter} failed the self-test: {cause}")]
    FailedSelfTest { adapter: String, cause: String },
    #[error(
        "matrices of {functions} functions do not fit the {limit_mib} MiB that {adapter} allows a buffer"
    )]
    TooSmall { adapter: String, functions: usize, limit_mib: u64 },
}

/// An open device that has f64 and 64-bit atomics, and has passed the self-test.
#[derive(Clone)]
pub struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    info: wgpu::AdapterInfo,
}

impl Gpu {
    /// The best real GPU.
    pub fn open_hardware() -> Result<Self, GpuUnavailable> {
        Self::open_best(false)
    }

    /// The best real GPU or, if there is none, a software adapter.
    pub fn open_any() -> Result<Self, GpuUnavailable> {
        Self::open_best(true)
    }

    fn open_best(takes_software: bool) -> Result<Self, GpuUnavailable> {
        // A platform without Vulkan has no backend compiled in, and wgpu panics on that.
        if wgpu::Instance::enabled_backend_features().is_empty() {
            return Err(GpuUnavailable::NoAdapter);
        }
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.flags = wgpu::InstanceFlags::empty();
        let mut adapters =
            pollster::block_on(wgpu::Instance::new(descriptor).enumerate_adapters(wgpu::Backends::VULKAN));
        adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
            DeviceType::DiscreteGpu => 0,
            DeviceType::Cpu => 2,
            _ => 1,
        });
        let mut first_failure = None;
        for adapter in adapters {
            let info = adapter.get_info();
            let opened = if info.device_type == DeviceType::Cpu && !takes_software {
                Err(GpuUnavailable::OnlySoftware { adapter: info.name })
            } else {
                Self::open(&adapter)
            };
            match opened {
                Ok(gpu) => return Ok(gpu),
                Err(failure) => first_failure.get_or_insert(failure),
            };
        }
        Err(first_failure.unwrap_or(GpuUnavailable::NoAdapter))
    }

    fn open(adapter: &wgpu::Adapter) -> Result<Self, GpuUnavailable> {
        let (info, limits) = (adapter.get_info(), adapter.limits());
        let name = || info.name.clone();
        let lacks = |missing: String| Err(GpuUnavailable::MissingFeatures { adapter: name(), missing });
        if !adapter.features().contains(FEATURES) {
            return lacks((FEATURES - adapter.features()).to_string());
        }
        if (limits.max_storage_buffers_per_shader_stage as usize) < BINDINGS.len() {
            return lacks(format!("{} storage buffers a shader", BINDINGS.len()));
        }
        let descriptor = wgpu::DeviceDescriptor {
            required_features: FEATURES,
            required_limits: limits,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|cause| GpuUnavailable::NotOpened { adapter: name(), cause: cause.to_string() })?;
        let gpu = Self { device, queue, info: info.clone() };
        self_test::run(&gpu).map_err(|cause| GpuUnavailable::FailedSelfTest { adapter: name(), cause })?;
        Ok(gpu)
    }

    /// The adapter's name, and whether it is a software one.
    pub fn description(&self) -> String {
        let kind = if self.info.device_type == DeviceType::Cpu { ", in software" } else { "" };
        format!("{}{kind}", self.info.name)
    }

    /// Checks that alpha and beta matrices of this basis fit in one buffer.
    pub fn check_fits(&self, basis: &Basis) -> Result<(), GpuUnavailable> {
        let (functions, limit) = (basis.function_count(), self.binding_bytes());
        // The same buffer holds a word for each batch.
        if 2 * functions * functions * size_of::<f64>() + (1 << 20) <= limit {
            return Ok(());
        }
        Err(GpuUnavailable::TooSmall {
            adapter: self.info.name.clone(),
            functions,
            limit_mib: limit as u64 >> 20,
        })
    }

    /// The most bytes that a shader can see of one buffer.
    pub(crate) fn binding_bytes(&self) -> usize {
        let limits = self.device.limits();
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(u32::MAX.into()) as usize
    }

    /// Runs `work`, and turns whatever the device objects to meanwhile into an error.
    pub(crate) fn guarded<T>(&self, work: impl FnOnce() -> Result<T, PassError>) -> Result<T, PassError> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes = [Internal, Validation, OutOfMemory].map(|filter| self.device.push_error_scope(filter));
        let result = work();
        let errors: Vec<_> =
            scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        errors.first().map_or(result, |error| Err(PassError::Device(error.to_string())))
    }

    /// A buffer of zeros. It is never smaller than one record, since a binding cannot be empty.
    pub(crate) fn buffer(&self, label: &str, bytes: usize) -> Result<Buffer, PassError> {
        if bytes > self.binding_bytes() {
            let (needed, limit) = (bytes.div_ceil(1 << 20), self.binding_bytes() >> 20);
            return Err(PassError::Device(format!(
                "the {label} need {needed} MiB, but a buffer may have {limit} MiB"
            )));
        }
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let size = bytes.max(256) as u64;
        Ok(self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        }))
    }

    pub(crate) fn upload<T: Pod>(&self, label: &str, values: &[T]) -> Result<Buffer, PassError> {
        let buffer = self.buffer(label, size_of_val(values))?;
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(values));
        Ok(buffer)
    }

    /// Waits for all submitted work, and lends the first `count` values of a buffer to `read`.
    pub(crate) fn download<T: Pod, R>(
        &self,
        buffer: &Buffer,
        count: usize,
        read: impl FnOnce(&[T]) -> R,
    ) -> Result<R, PassError> {
        if count == 0 {
            return Ok(read(&[]));
        }
        let (size, usage) =
            ((count * size_of::<T>()) as u64, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let staging = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(buffer, 0, &staging, 0, size);
        self.queue.submit([encoder.finish()]);
        // A mapping that fails shows as an error from `get_mapped_range`.
        staging.map_async(wgpu::MapMode::Read, .., |_| {});
        self.device
            .poll(wgpu::PollType::wait_indefinitely())
            .map_err(|error| PassError::Device(error.to_string()))?;
        let bytes = staging.get_mapped_range(..).map_err(|error| PassError::Device(error.to_string()))?;
        Ok(read(bytemuck::cast_slice(&bytes)))
    }

    pub(crate) fn compile(
        &self,
        source: &str,
        layout: Option<&wgpu::PipelineLayout>,
    ) -> wgpu::ComputePipeline {
        let descriptor =
            wgpu::ShaderModuleDescriptor { label: None, source: wgpu::ShaderSource::Wgsl(source.into()) };
        let checks = if cfg!(debug_assertions) {
            wgpu::ShaderRuntimeChecks::checked()
        } else {
            wgpu::ShaderRuntimeChecks::unchecked()
        };
        // SAFETY: the sources are our own. Their loops and indices are bounded by counts that the host derives
        // from the buffers' sizes, never by the data. Loop bounding alone slows a tiled product two to four times.
        let module = unsafe { self.device.create_shader_module_trusted(descriptor, checks) };
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout,
            module: &module,
            entry_point: Some("main"),
            // Every stage writes its workgroup memory before it reads it.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        })
    }

    /// Submits dispatches, each a pipeline with its workgroups, over buffers in the order of their bindings.
    pub(crate) fn dispatch(
        &self,
        layout: &wgpu::BindGroupLayout,
        buffers: &[&Buffer],
        dispatches: &[(&wgpu::ComputePipeline, [u32; 2])],
    ) {
        let entries: Vec<_> = (0..)
            .zip(buffers)
            .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() })
            .collect();
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut compute = encoder.begin_compute_pass(&Default::default());
        compute.set_bind_group(0, &group, &[]);
        for &(pipeline, [x, y]) in dispatches.iter().filter(|(_, [x, y])| *x > 0 && *y > 0) {
            compute.set_pipeline(pipeline);
            compute.dispatch_workgroups(x, y, 1);
        }
        drop(compute);
        self.queue.submit([encoder.finish()]);
    }
}
