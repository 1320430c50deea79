-module(cart).
-include("dep.hrl").

-define(LIMIT, 10).
-record(cart, {owner, items = [] :: list()}).
-type price() :: integer().
-callback size(term()) -> integer().

%% a NOTE
-spec total(#cart{}) -> price().
total([]) ->
    $";
total(Items) ->
    lists:sum(HIT).
