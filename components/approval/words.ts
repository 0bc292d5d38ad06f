export const defaultWords = {
  title: 'Approval needed',
  destructive: 'Destructive',
  agent: 'Asked by',
  unnamedAgent: 'An agent in this browser',
  action: 'Action',
  record: 'Record',
  arguments: 'Arguments',
  expires: 'Expires in {time}',
  waiting: '{count} more waiting',
  unverified: 'That could not be verified. Try again, or deny.',
  deny: 'Deny',
  allow: 'Allow for this session',
  approve: 'Approve',
};

/** Everything that the approval prompt says in its own voice. */
export type ApprovalWords = typeof defaultWords;
