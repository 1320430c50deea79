describe("cart", function()
  it("adds tax", function() end)
end)
