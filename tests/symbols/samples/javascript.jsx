const dep = require("x");
Cart.prototype.add = function () {};
exports.load = () => 1;
items.forEach((item) => { const local = item; });
/** a NOTE */
export const Page = React.memo(({ id }) => {
  const local = 1;
  const click = useCallback(() => {
    return <a href={HIT}>don't</a>;
  }, []);
});
