// The framework entries hold only types. This lets a bundler resolve an import of one.
export {};
