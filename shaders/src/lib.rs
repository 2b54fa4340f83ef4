//! The WGSL sources of xc-integrate.
