open dep

let limit = 10

type state = Open | Paid of int

type 'a cart = {
  mutable items : 'a list;
}

exception Sold_out

module type Sized = sig
  val size : int -> int
end

let () =
  let local = 1 in
  print_int local

module Price = struct
  let ( +! ) a b = a + b

  (* a NOTE (* nested *) let fake x = x *)
  let rec total items =
    let low = 0 in
    HIT
end
