//! Shares out a device's memory, and bounds the work of one submission.

/// More scratch memory gains nothing: some hundreds of batches fill the largest GPU.
const MOST_WAVE_BYTES: usize = 512 << 20;

/// An f64 operation takes 2 to 64 times as long as an f32 one.
pub const F64_COST: usize = 16;

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// What one backend may take on the device.
    pub memory_bytes: usize,
    /// The most that a shader can see of one buffer.
    pub binding_bytes: usize,
    /// The f32 operations of one submission: a fraction of the two seconds that a display's watchdog allows.
    pub submission_flops: usize,
}

impl Budget {
    /// No graphics API that wgpu wraps tells the free memory, so this is a guess from the kind of device.
    pub fn new(limits: &wgpu::Limits, is_discrete: bool) -> Self {
        // Shaders index with 32 bits.
        let binding_bytes = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(1 << 31);
        let (memory_bytes, submission_flops) =
            if is_discrete { (16 << 30, 1 << 38) } else { (4 << 30, 1 << 35) };
        Self { memory_bytes, binding_bytes: binding_bytes as usize, submission_flops }
    }

    /// For the matrices that go in and come out, together.
    pub fn matrix_bytes(self) -> usize {
        self.memory_bytes / 2
    }

    /// For each of four: the two planes, and the per-point arrays of the two waves in flight.
    pub fn wave_bytes(self) -> usize {
        (self.memory_bytes / 16).min(MOST_WAVE_BYTES).min(self.binding_bytes)
    }

    /// For the regions of the plan that stay on the device.
    pub fn kept_bytes(self) -> usize {
        self.memory_bytes / 8
    }

    /// For one region. Two that are not kept can be in flight.
    pub fn region_bytes(self) -> usize {
        (self.memory_bytes / 16).min(self.binding_bytes)
    }
}
