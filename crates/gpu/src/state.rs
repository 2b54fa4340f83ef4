//! What stays on the device from pass to pass: the plan, pipelines, schedules and working buffers.

use std::collections::{HashMap, VecDeque};

use wgpu::{Buffer, ComputePipeline};
use xc_integrate_core::pass::{Pass, PassError};
use xc_integrate_core::plan::{Plan, Precision};

use crate::device::Gpu;
use crate::records::BINDINGS;
use crate::resident::Resident;
use crate::schedule::{Request, ScheduledWave, schedule};
use crate::source;

/// Enough for the first round and the repeats of a few kinds of pass.
const KEPT_SCHEDULES: usize = 8;

/// The pipelines of one pass. Those in pairs are for the f64 and the f32 plane.
pub struct Stages {
    pub collocate: [ComputePipeline; 2],
    pub density: [ComputePipeline; 2],
    pub pointwise: ComputePipeline,
    pub adjoint: [ComputePipeline; 2],
}

pub struct State {
    pub gpu: Gpu,
    pub resident: Resident,
    pub bindings: wgpu::BindGroupLayout,
    layout: wgpu::PipelineLayout,
    wave_bytes: usize,
    pipelines: HashMap<String, ComputePipeline>,
    schedules: VecDeque<(Request, Vec<ScheduledWave>)>,
    buffers: HashMap<&'static str, Buffer>,
}

impl State {
    pub fn new(gpu: Gpu, plan: &Plan, wave_bytes: usize) -> Result<Self, PassError> {
        let entry = |(binding, (_, is_written)): (u32, (&str, bool))| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage { read_only: !is_written },
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        };
        let entries: Vec<_> = (0..).zip(BINDINGS).map(entry).collect();
        let bindings = gpu
            .device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
        let layout =
            wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(&bindings)], ..Default::default() };
        Ok(Self {
            resident: Resident::upload(&gpu, plan)?,
            layout: gpu.device.create_pipeline_layout(&layout),
            bindings,
            wave_bytes: wave_bytes.min(gpu.binding_bytes()),
            gpu,
            pipelines: HashMap::new(),
            schedules: VecDeque::new(),
            buffers: HashMap::new(),
        })
    }

    pub fn stages(&mut self, pass: &Pass) -> Stages {
        let mut compile = |source: String| {
            self.pipelines
                .entry(source)
                .or_insert_with_key(|source| self.gpu.compile(source, Some(&self.layout)))
                .clone()
        };
        Stages {
            collocate: Precision::BOTH
                .map(|precision| compile(source::collocate(pass, precision, &self.resident.forms))),
            density: Precision::BOTH.map(|precision| compile(source::density(pass, precision))),
            pointwise: compile(source::pointwise(pass)),
            adjoint: Precision::BOTH.map(|precision| compile(source::adjoint(pass, precision))),
        }
    }

    pub fn waves(
        &mut self,
        plan: &Plan,
        pass: &Pass,
        request: &Request,
    ) -> Result<Vec<ScheduledWave>, PassError> {
        if let Some((_, waves)) = self.schedules.iter().find(|(known, _)| known == request) {
            return Ok(waves.clone());
        }
        let waves = schedule(&self.gpu, plan, pass, request, &self.resident.tasks, self.wave_bytes)?;
        self.schedules.truncate(KEPT_SCHEDULES - 1);
        self.schedules.push_front((request.clone(), waves.clone()));
        Ok(waves)
    }

    /// The buffer of this name, made anew if it is too small. It holds whatever was left in it.
    pub fn buffer(&mut self, label: &'static str, bytes: usize) -> Result<Buffer, PassError> {
        if self.buffers.get(label).is_none_or(|buffer| buffer.size() < bytes as u64) {
            self.buffers.insert(label, self.gpu.buffer(label, bytes)?);
        }
        Ok(self.buffers[label].clone())
    }
}
