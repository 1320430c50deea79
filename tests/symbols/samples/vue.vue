<template>
  <!-- a NOTE: <script>function fake() {}</script> -->
  <p @click="save">function unreal() {}</p>
</template>

<style lang="scss" scoped>
.form {
  margin: 0;
}
</style>

<script setup lang="ts" generic="T extends Array<string>">
import dep from "./x";

interface Props {}
const count = ref(0);

function save(force: boolean): void {
  send(HIT);
}
</script>
