/** Returns a test for whether some texts hold, between them, every word of `query`, whatever their case and accents. */
export function matcher(query: string): ((...texts: (string | undefined)[]) => boolean) | undefined {
  const fold = (text: string) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
  const words = fold(query.replaceAll("\\", "/")).split(/\s+/).filter(Boolean);
  if (words.length === 0) return undefined;
  return (...texts) => {
    const all = fold(texts.join("\n"));
    return words.every((word) => all.includes(word));
  };
}
