// A released game follows nothing.
export {};
