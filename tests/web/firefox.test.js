// The clients' main story, in Firefox.
import "./engines.test.js?firefox";
