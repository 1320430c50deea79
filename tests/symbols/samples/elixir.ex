defprotocol Shop.Sized do
  def size(data)
end

defimpl Shop.Sized, for: List do
  def size(list), do: length(list)
end

defmodule Shop.CartTest do
  test "adds tax", %{cart: cart} do
    assert cart
  end
end

defmodule Shop.Cart do
  alias Shop.{dep}
  @limit 10
  @type item :: map()
  @callback price(item) :: integer()
  defstruct [:owner, items: []]

  defguard is_full(count) when count > @limit
  defdelegate size(cart), to: Shop.Sized

  defmacro each(cart, do: block) do
    block
  end

  defp empty?, do: true

  # a NOTE
  @doc """
  def fake do
  """
  @spec total(map()) :: integer()
  def total(cart) when is_map(cart) do
    HIT
  end
end
