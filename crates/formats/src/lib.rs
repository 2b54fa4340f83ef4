//! Readers and writers for the files of xc-integrate.
