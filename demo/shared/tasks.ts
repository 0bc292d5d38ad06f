// What the React, Vue and Svelte demos have in common: their data, and a stand-in for a server.
import { z } from 'zod';
import '../todo/style.css';
import './dialog.css';

// Else zod tries `eval`, which a strict content security policy reports.
z.config({ jitless: true });

export interface Task {
  id: string;
  text: string;
  done: boolean;
  priority: string;
}

export const PRIORITIES = ['low', 'normal', 'high'];

/** Deleting is declared in each demo, and left to the person. */
export const EXPOSED =
  'todo.overview todo.add todo.add_many todo.toggle todo.edit todo.save todo.clear_completed';

/** The form adds one task. An action in script takes several. */
export const ManyTasks = z.object({ texts: z.array(z.string().min(1).max(200)).min(1).max(20) });
export type ManyTasks = z.infer<typeof ManyTasks>;

let lastId = 0;

export function newTask(text: string, done = false): Task {
  return { id: `t${++lastId}`, text: text.trim(), done, priority: 'normal' };
}

export const FIRST_TASKS = [
  newTask('Book the venue', true),
  newTask('Send the invitations'),
  newTask('Order the cake'),
];

export function overview(tasks: Task[]) {
  const completed = tasks.filter(({ done }) => done).length;
  return { total: tasks.length, completed, remaining: tasks.length - completed };
}

/** Answers slowly, and refuses a text that another task has. */
export async function save(task: Task, tasks: Task[]): Promise<{ error: string }> {
  await new Promise((resolve) => setTimeout(resolve, 700));
  const taken = tasks.some(({ id, text }) => id !== task.id && text === task.text);
  return { error: taken ? 'Another task has this text.' : '' };
}
