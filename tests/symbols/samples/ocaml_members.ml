type mode = [ `Skip | `Run of int ]

let make size =
  object
    method size = size
  end
