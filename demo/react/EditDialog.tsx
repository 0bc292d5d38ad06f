import { useEffect, useRef, useState, type SubmitEvent } from 'react';
import { PRIORITIES, save, type Task } from '../shared/tasks';

interface Props {
  task: Task;
  tasks: Task[];
  onSaved: (task: Task) => void;
  onClose: () => void;
}

export function EditDialog({ task, tasks, onSaved, onClose }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [draft, setDraft] = useState(task);
  const [saving, setSaving] = useState(false);
  const [error, setError] = useState('');

  useEffect(() => dialog.current?.showModal(), []);

  async function submit(event: SubmitEvent) {
    event.preventDefault();
    setSaving(true);
    setError('');
    const answer = await save(draft, tasks);
    setSaving(false);
    setError(answer.error);
    if (answer.error) return;
    onSaved(draft);
    onClose();
  }

  return (
    <dialog ref={dialog} className="card" aria-labelledby="edit" onClose={onClose}>
      <form
        onSubmit={submit}
        aria-busy={saving}
        data-pling-action="todo.save"
        data-pling-description="Save the open task"
      >
        <h2 id="edit">Edit task</h2>
        <label>
          Task
          <input
            name="text"
            required
            aria-invalid={!!error}
            aria-errormessage="error"
            value={draft.text}
            onChange={(event) => setDraft({ ...draft, text: event.target.value })}
          />
        </label>
        <label>
          Priority
          <select
            name="priority"
            value={draft.priority}
            onChange={(event) => setDraft({ ...draft, priority: event.target.value })}
          >
            {PRIORITIES.map((priority) => (
              <option key={priority}>{priority}</option>
            ))}
          </select>
        </label>
        {error && (
          <p id="error" role="alert">
            {error}
          </p>
        )}
        <menu>
          <button type="button" onClick={onClose}>
            Cancel
          </button>
          <button className="primary" disabled={saving}>
            Save
          </button>
        </menu>
      </form>
    </dialog>
  );
}
