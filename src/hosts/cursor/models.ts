import { like, type Model, type ModelTable } from '../models';

// Cursor looks tools up by itself, so deferral does not depend on the model. The window is an assumption.
const sonnet: Model = { id: 'claude-sonnet-4.6', window: 200_000, toolSearch: true };

export const models: ModelTable = { known: [sonnet], guess: () => like(sonnet) };
