//! The SIMD and rayon backend of xc-integrate.
