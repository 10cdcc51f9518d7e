/** The extension's settings, without their `kinora.` prefix. */
export interface Settings {
  path: string;
  libraryPaths: string[];
  arguments: string[];
}

/** Returns the program and its arguments. No shell reads them, so a path may hold any character. */
export function serverCommand(settings: Settings): { command: string; args: string[] } {
  const libraries = settings.libraryPaths.map((folder) => `--library=${folder}`);
  return { command: settings.path.trim() || "kinora", args: ["lsp", ...libraries, ...settings.arguments] };
}
