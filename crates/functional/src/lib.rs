//! Density functionals as expressions, differentiated by machine and lowered to SIMD and WGSL.
