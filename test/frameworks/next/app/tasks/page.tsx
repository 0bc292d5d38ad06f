'use client';

// The test copies the demos there.
export { App as default } from '../../demo/react/App';
