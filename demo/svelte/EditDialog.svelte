<script lang="ts">
  import { untrack } from 'svelte';
  import { PRIORITIES, save, type Task } from '../shared/tasks';

  interface Props {
    task: Task;
    tasks: Task[];
    onsaved: (task: Task) => void;
    onclose: () => void;
  }

  const { task, tasks, onsaved, onclose }: Props = $props();
  const draft = $state(untrack(() => ({ ...task })));
  let saving = $state(false);
  let error = $state('');

  async function submit(event: SubmitEvent) {
    event.preventDefault();
    saving = true;
    error = '';
    ({ error } = await save(draft, tasks));
    saving = false;
    if (error) return;
    onsaved(draft);
    onclose();
  }
</script>

<dialog {@attach (dialog) => dialog.showModal()} class="card" aria-labelledby="edit" {onclose}>
  <form
    onsubmit={submit}
    aria-busy={saving}
    data-pling-action="todo.save"
    data-pling-description="Save the open task"
  >
    <h2 id="edit">Edit task</h2>
    <label>
      Task
      <input
        bind:value={draft.text}
        name="text"
        required
        aria-invalid={!!error}
        aria-errormessage="error"
      />
    </label>
    <label>
      Priority
      <select bind:value={draft.priority} name="priority">
        {#each PRIORITIES as priority (priority)}<option>{priority}</option>{/each}
      </select>
    </label>
    {#if error}<p id="error" role="alert">{error}</p>{/if}
    <menu>
      <button type="button" onclick={onclose}>Cancel</button>
      <button class="primary" disabled={saving}>Save</button>
    </menu>
  </form>
</dialog>
