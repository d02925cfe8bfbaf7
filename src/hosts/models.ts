export interface Model {
  id: string;
  window: number;
  /** Whether the host can defer tool definitions for it. */
  toolSearch: boolean;
  /** o200k_base tokens of an interactive session in an empty workspace, with tool search on and off. */
  baseline?: { deferred: number; eager: number };
  /** The most tools that one request holds without tool search, and how many of them are the host's own. */
  maxTools?: number;
  ownTools?: number;
  /** For a model that is not in the host's table: the one whose figures stand in. */
  assumedLike?: string;
}

export interface ModelTable<M extends Model = Model> {
  /** The first is the host's default. */
  known: readonly [M, ...M[]];
  /** The figures for any other id. */
  guess(id: string): M;
}

export function modelFor<M extends Model>(table: ModelTable<M>, id: string | undefined): M {
  if (id === undefined) return table.known[0];
  const model = table.known.find((known) => known.id === id) ?? table.guess(id);
  // An alias becomes the model that it stands for.
  return model.assumedLike === undefined ? model : { ...model, id };
}

export function like<M extends Model>(model: M, differences: Partial<M> = {}): M {
  return { ...model, assumedLike: model.id, ...differences };
}
