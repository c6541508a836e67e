/** The names of a table's features by what they draw on, so that the fit can say what each group adds. */
export interface FeatureGroups {
  /** How a candidate fits the query. The scorer also sees each as a share of the best candidate's. */
  matches: Record<string, readonly string[]>;
  /** What is so whatever the other candidates are. */
  facts: Record<string, readonly string[]>;
}

export const namesIn = ({ matches, facts }: FeatureGroups): string[] =>
  [...Object.values(matches), ...Object.values(facts)].flat();
