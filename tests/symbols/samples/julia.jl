module Shop

using dep

const LIMIT = 10
abstract type Priced end

Base.@kwdef mutable struct Cart{T} <: Priced
    items::Vector{T}
    owner
end

Base.length(cart::Cart) = length(cart.items)

macro twice(code)
    code
end

"""
A NOTE.
function fake()
"""
function add!(cart::Cart, item)
    for each in item
        push!(cart.items', HIT)
    end
end

end
