'use client';

// The test writes the manual's example there.
export { App as default } from './App';
