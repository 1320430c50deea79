type mode = [ `Skip | `Run of int ]

let make size =
  object
    method size = size
  end

module rec Node : sig
  type t = { next : packed }
  and packed = Packed : t -> packed
end =
  Node

and Cycle : sig
  exception Found of Node.t
end = struct
  exception Found of Node.t
end
