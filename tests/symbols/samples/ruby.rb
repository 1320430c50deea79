require "dep"
module Shop
  class Cart
    LIMIT = 1
    # a NOTE
    def self.empty?
      local = HIT
    end
  end
end
