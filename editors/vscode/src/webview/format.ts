export function time(ms: number): string {
  return ms < 999.5 ? `${Math.round(ms)} ms` : `${Math.round(ms / 10) / 100} s`;
}

export function size(bytes: number): string {
  const megabytes = bytes / 2 ** 20;
  if (megabytes < 1) return `${Math.round(bytes / 1024)} KB`;
  return `${megabytes < 10 ? megabytes.toFixed(1) : Math.round(megabytes)} MB`;
}

export function count(number: number): string {
  return number.toLocaleString("en");
}
