//! An open device: its limits, its pipelines, and the turning of its faults into errors.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use wgpu::{ComputePipeline, SubmissionIndex};
use xc_integrate_core::basis::Basis;
use xc_integrate_core::pass::PassError;

use crate::adapter::{Adapter, GpuUnavailable};
use crate::budget::Budget;
use crate::slabs::triangle_bytes;
use crate::tuning::{Tuning, Variant};

/// A submission should take well under a second. After this long the device counts as hung.
const PATIENCE: Duration = Duration::from_secs(300);

/// A caller who tries one functional after another must not fill the memory with their pipelines.
const MOST_PIPELINES: usize = 256;

/// A failure that a test can bring about with [`Gpu::inject`].
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The device is destroyed just before a submission.
    Loss,
    /// A buffer cannot be made.
    Allocation,
    /// Waiting panics, as wgpu's does if the driver reports a loss meanwhile.
    PanicInWait,
}

/// An open device that has passed the self-test. Clones share it, and its compiled shaders.
#[derive(Clone)]
pub struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) budget: Budget,
    pub(crate) tuning: Arc<Tuning>,
    adapter: Adapter,
    pipelines: Arc<Mutex<HashMap<String, ComputePipeline>>>,
    /// Why the device is gone, once it is.
    loss: Arc<OnceLock<String>>,
    injected: Arc<Mutex<Option<(Fault, usize)>>>,
}

impl Gpu {
    pub(crate) fn new(adapter: Adapter, device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let loss = Arc::new(OnceLock::new());
        let noted = Arc::clone(&loss);
        device.set_device_lost_callback(move |reason, message| {
            noted.get_or_init(|| format!("the device was lost ({reason:?}) {message}").trim_end().to_owned());
        });
        let budget = Budget::new(&device.limits(), adapter.is_discrete());
        let tuning = Arc::new(Tuning::cached(&adapter).unwrap_or_else(|| Tuning::only(Variant::DEFAULT)));
        Self {
            device,
            queue,
            budget,
            tuning,
            adapter,
            pipelines: Arc::default(),
            loss,
            injected: Arc::default(),
        }
    }

    /// What it was opened from.
    pub fn adapter(&self) -> &Adapter {
        &self.adapter
    }

    /// The adapter's name, and whether it is a software one or lacks f64.
    pub fn description(&self) -> String {
        let kind = if self.adapter.is_software() { ", in software" } else { "" };
        let precision = if self.adapter.has_f64() { "" } else { ", with f64 on the CPU" };
        format!("{}{kind}{precision}", self.adapter.name())
    }

    /// Limits the device memory of each backend made from this: half for the matrices, the rest for the plan
    /// and the waves. The default is 16 GiB on a discrete card, else 4 GiB. The results do not depend on it.
    #[must_use]
    pub fn with_memory(mut self, memory_bytes: usize) -> Self {
        self.budget.memory_bytes = memory_bytes;
        self
    }

    /// Takes this table in place of the cached one. Backends that were made before keep theirs.
    #[must_use]
    pub fn with_tuning(self, tuning: Tuning) -> Self {
        Self { tuning: Arc::new(tuning), ..self }
    }

    /// Acts as a device whose buffers are this small.
    #[doc(hidden)]
    #[must_use]
    pub fn with_binding_bytes(mut self, binding_bytes: usize) -> Self {
        self.budget.binding_bytes = self.budget.binding_bytes.min(binding_bytes);
        self
    }

    /// Checks that the memory budget holds alpha and beta matrices of this basis, in and out.
    pub fn check_fits(&self, basis: &Basis) -> Result<(), GpuUnavailable> {
        let (functions, limit) = (basis.function_count(), self.budget.matrix_bytes());
        if triangle_bytes(self, functions, 2, 2) <= limit {
            return Ok(());
        }
        Err(GpuUnavailable::TooSmall {
            adapter: self.adapter.name().to_owned(),
            functions,
            limit_mib: limit >> 20,
        })
    }

    /// Brings about one fault, after letting so many chances of it pass.
    #[doc(hidden)]
    pub fn inject(&self, fault: Fault, chances: usize) {
        *self.injected.lock().expect("no holder panics") = Some((fault, chances));
    }

    pub(crate) fn is_due(&self, fault: Fault) -> bool {
        let mut injected = self.injected.lock().expect("no holder panics");
        let Some((_, chances)) = injected.filter(|(kind, _)| *kind == fault) else { return false };
        *injected = chances.checked_sub(1).map(|rest| (fault, rest));
        chances == 0
    }

    /// Runs `work`, and turns whatever the device objects to meanwhile into an error.
    pub(crate) fn guarded<T>(&self, work: impl FnOnce() -> Result<T, PassError>) -> Result<T, PassError> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes = [Internal, Validation, OutOfMemory].map(|filter| self.device.push_error_scope(filter));
        let result = work();
        let errors: Vec<_> =
            scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        let Some(cause) = self.loss.get().cloned().or(errors.first().map(ToString::to_string)) else {
            return result;
        };
        Err(PassError::Device(cause.split_whitespace().collect::<Vec<_>>().join(" ")))
    }

    pub(crate) fn wait(&self, submission: SubmissionIndex) -> Result<(), PassError> {
        let wait = wgpu::PollType::Wait { submission_index: Some(submission), timeout: Some(PATIENCE) };
        let poll = || {
            assert!(!self.is_due(Fault::PanicInWait), "an injected fault");
            self.device.poll(wait)
        };
        // wgpu panics if the driver reports a loss during the wait.
        let cause = match catch_unwind(AssertUnwindSafe(poll)) {
            Ok(Ok(_)) => return Ok(()),
            Ok(Err(error)) => error.to_string(),
            Err(_) => "the device was lost".to_owned(),
        };
        Err(PassError::Device(self.loss.get_or_init(|| cause).clone()))
    }

    /// Whether the device may still be given work.
    pub(crate) fn check_alive(&self) -> Result<(), PassError> {
        self.loss.get().map_or(Ok(()), |cause| Err(PassError::Device(cause.clone())))
    }

    /// The pipeline of a shader, compiled at its first use. A source must always come with an equal layout.
    pub(crate) fn pipeline(
        &self,
        source: String,
        layout: Option<&wgpu::PipelineLayout>,
    ) -> Result<ComputePipeline, PassError> {
        let pipelines = || self.pipelines.lock().expect("no holder panics");
        if let Some(known) = pipelines().get(&source) {
            return Ok(known.clone());
        }
        let pipeline = self.guarded(|| Ok(self.compile(&source, layout)))?;
        let mut pipelines = pipelines();
        if pipelines.len() >= MOST_PIPELINES {
            pipelines.clear();
        }
        Ok(pipelines.entry(source).or_insert(pipeline).clone())
    }

    fn compile(&self, source: &str, layout: Option<&wgpu::PipelineLayout>) -> ComputePipeline {
        let descriptor =
            wgpu::ShaderModuleDescriptor { label: None, source: wgpu::ShaderSource::Wgsl(source.into()) };
        let checks = if cfg!(debug_assertions) {
            wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() }
        } else {
            wgpu::ShaderRuntimeChecks::unchecked()
        };
        // SAFETY: the sources are our own. Their loops and indices are bounded by counts that the host derives
        // from the buffers' sizes, never by the data. Loop bounding alone slows a tiled product two to four times.
        let module = unsafe { self.device.create_shader_module_trusted(descriptor, checks) };
        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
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
        });
        // An error scope would not say what is wrong with the source.
        let messages = pollster::block_on(module.get_compilation_info()).messages;
        debug_assert!(messages.is_empty(), "{}", messages[0].message);
        pipeline
    }
}
