//! Calls the C functions, and compares them with the Rust library that they wrap.
//! `scripts/test-native` checks the installed libraries from C and Fortran.

mod jobs;
mod refusals;
mod water;
