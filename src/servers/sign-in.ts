/** Where the sign-in to one server URL is kept, and how the user is reached. */
export interface SignIn {
  load(): Promise<string | undefined>;
  /** `data` is opaque and holds tokens. */
  save(data: string): Promise<void>;
  /** Without it, only stored tokens are used. */
  openBrowser?(url: string): Promise<void>;
}
