// The app under every contender, and the tools that a page writes by hand for the peers.
{
  const list = document.querySelector('ul');
  const [form] = document.forms;
  const template = document.createElement('template');
  template.innerHTML = `<li><input type="checkbox" data-pling-field="done" data-pling-action="todo.toggle"
    data-pling-description="Mark a task as done or not done"><span data-pling-field="text"></span></li>`;
  let lastId = 0;
  let total = 0;

  const add = (text, done = false) => {
    const row = template.content.firstChild.cloneNode(true);
    row.dataset.plingRecord = `t${++lastId}`;
    row.firstChild.checked = done;
    row.lastChild.textContent = text;
    list.append(row);
    total++;
    return { id: `t${lastId}` };
  };
  const clear = () => {
    const boxes = list.querySelectorAll(':checked');
    for (const box of boxes) box.parentNode.remove();
    total -= boxes.length;
    return { removed: boxes.length };
  };
  const find = ({ query = '' }) =>
    [...list.children]
      .map((row) => ({
        id: row.dataset.plingRecord,
        text: row.textContent,
        done: row.firstChild.checked,
      }))
      .filter(({ text }) => text.includes(query));

  form.onsubmit = (event) => {
    event.preventDefault();
    add(form.text.value);
    form.reset();
  };
  document.querySelector('#clear').onclick = clear;
  document.querySelector('#sync').onclick = () => document.querySelector('b').textContent++;

  const object = (properties, required) => ({ type: 'object', properties, required });
  const tools = {
    todo_overview: { description: 'Count the tasks', schema: object({}), run: () => ({ total }) },
    todo_add: {
      description: 'Add a task',
      schema: object({ text: { type: 'string', maxLength: 200 } }, ['text']),
      run: ({ text }) => add(text),
    },
    todo_submit: {
      run({ text }) {
        form.text.value = text;
        for (const type of ['input', 'change'])
          form.text.dispatchEvent(new Event(type, { bubbles: true }));
        form.requestSubmit();
        return { id: `t${lastId}` };
      },
    },
    todo_list: {
      description: 'List the tasks',
      schema: object({ query: { type: 'string' } }),
      run: find,
    },
    todo_clear_completed: {
      description: 'Remove every completed task',
      schema: object({}),
      run: clear,
    },
  };

  window.app = {
    tools,
    /** Every third task is done. */
    reset(rows) {
      list.replaceChildren();
      lastId = total = 0;
      while (total < rows) add(`Task number ${total + 1}`, total % 3 === 0);
    },
    offerToWebMcp(names) {
      for (const name of names) {
        const { description, schema, run } = tools[name];
        const execute = (input) => ({
          content: [{ type: 'text', text: JSON.stringify(run(input)) }],
        });
        void document.modelContext.registerTool({
          name,
          description,
          inputSchema: schema,
          execute,
        });
      }
    },
  };
}
