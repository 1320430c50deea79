use dep::x;
macro_rules! ready { () => {} }
cfg_net! {
    pub struct Socket;
}
impl<T> Read for &net::Stream<T> {
    /// a NOTE
    #[inline]
    pub(crate) fn read(&self) -> char {
        HIT('é')
    }
}
