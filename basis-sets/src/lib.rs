//! Gaussian basis sets from the Basis Set Exchange, bundled for xc-integrate.
