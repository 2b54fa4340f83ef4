//! The library from end to end. The GPU tests need an adapter: run them through `scripts/with-lavapipe`.

mod backends;
mod case;
mod derivatives;
mod drivers;
mod errors;
mod pyscf;
mod tolerance;
