//! The wgpu backend of xc-integrate.
