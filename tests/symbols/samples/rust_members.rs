pub struct Job {
    pub(crate) retries: u8,
}
cfg_if::cfg_if! {
    if #[cfg(any(unix, target_os = "wasi"))] {
        pub fn size() -> u8 { if a { 1 } else { 2 } }
    } else if #[cfg(windows)] {
        const PAGE: u8 = 1;
    } else {
        struct Other;
    }
}
thread_local!(static DEPTH: Cell<u8> = Cell::new(0));
bitflags! {
    pub struct Mode: u32 {
        const READ = 1;
    }
}
