//! Exchange-correlation integration.
