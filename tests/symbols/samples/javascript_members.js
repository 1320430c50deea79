const routes = router({
  limit: 5,
  posts: {
    list: guarded.query(async () => {
      function page() {}
    }),
  },
  names: users.map((user) => user.name),
});
function Seat(row) {
  this.row = row;
  return { local: 1 };
}
module.exports = { port: 80 };
describe("cart", () => {
  function helper() {}
  it.each([[1, (2)]])('adds %d', () => {
    pattern.test("no title", 1);
  }).timeout(5);
});
