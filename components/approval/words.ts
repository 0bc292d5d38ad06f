export const defaultWords = {
  title: 'Approval needed',
  destructive: 'Destructive',
  agent: 'Asked by',
  unnamedAgent: 'An agent in this browser',
  action: 'Action',
  record: 'Record',
  arguments: 'Arguments',
  selection: 'Selected rows: {count}',
  more: 'and {count} more',
  edits:
    'You have unsent edits in these fields. If you approve, the values below are sent. Your own text then comes back, unless the page moves on or replaces the form.',
  changed: 'You are asked again, because filling in the form changed these values.',
  hidden: 'hidden value',
  unread: 'Scroll to the end to approve.',
  expires: 'Expires in {time}',
  waiting: '{count} more waiting',
  unverified: 'That could not be verified. Try again, or deny.',
  deny: 'Deny',
  allow: 'Allow for this session',
  approve: 'Approve',
};

/** Everything that the approval prompt says in its own voice. */
export type ApprovalWords = typeof defaultWords;
