class Seat
  attr_accessor :row, :aisle
  def take
    @row = 1
    @taken ||= true
  end
  alias book take
end

RSpec.describe Seat, type: :model do
  it "has a row" do
    HIT
  end
end
