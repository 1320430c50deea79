<script context="module">
  export const prerender = true;
</script>

<h1>{title}</h1>

<script>
  import dep from "./x";

  let title = "Cart";

  function add(item) {
    send(HIT);
  }
</script>
