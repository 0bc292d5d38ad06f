<script setup lang="ts">
import { onMounted, reactive, ref, useTemplateRef } from 'vue';
import { PRIORITIES, save, type Task } from '../shared/tasks';

const props = defineProps<{ task: Task; tasks: Task[] }>();
const emit = defineEmits<{ saved: [task: Task]; close: [] }>();

const dialog = useTemplateRef('dialog');
const draft = reactive({ ...props.task });
const saving = ref(false);
const error = ref('');

onMounted(() => dialog.value?.showModal());

async function submit() {
  saving.value = true;
  error.value = '';
  error.value = (await save(draft, props.tasks)).error;
  saving.value = false;
  if (error.value) return;
  emit('saved', draft);
  emit('close');
}
</script>

<template>
  <dialog ref="dialog" class="card" aria-labelledby="edit" @close="emit('close')">
    <form
      :aria-busy="saving"
      data-pling-action="todo.save"
      data-pling-description="Save the open task"
      @submit.prevent="submit"
    >
      <h2 id="edit">Edit task</h2>
      <label>
        Task
        <input
          v-model="draft.text"
          name="text"
          required
          :aria-invalid="!!error"
          aria-errormessage="error"
        />
      </label>
      <label>
        Priority
        <select v-model="draft.priority" name="priority">
          <option v-for="priority in PRIORITIES" :key="priority">{{ priority }}</option>
        </select>
      </label>
      <p v-if="error" id="error" role="alert">{{ error }}</p>
      <menu>
        <button type="button" @click="emit('close')">Cancel</button>
        <button class="primary" :disabled="saving">Save</button>
      </menu>
    </form>
  </dialog>
</template>
