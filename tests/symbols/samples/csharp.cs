using dep;
namespace Shop
{
    class Cart
    {
        public int Size { get; set; }
        /// a NOTE
        [Pure]
        public int Total() => HIT;
    }
}
