"""The resolver of Rust."""
