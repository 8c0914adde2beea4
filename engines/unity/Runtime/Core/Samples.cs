using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using Newtonsoft.Json.Linq;

namespace Tdg
{
    /// <summary>An example or a drawing, as the core takes it.</summary>
    public sealed class Samples
    {
        /// <summary>The coordinates of one point after another.</summary>
        public double[] Points;
        /// <summary>Each point's time in seconds, or null if it has no times.</summary>
        public double[] Times;
        /// <summary>The index of the first point of each stroke after the first.</summary>
        public long[] Breaks;
        public int Count;

        public int Dimensions => Points.Length / Count;

        /// <summary>Reads an example in the pack file's format.</summary>
        public static Samples Read(JToken example)
        {
            var timed = (bool)example["timed"];
            List<double> points = new List<double>(), times = new List<double>();
            var breaks = new List<long>();
            int count = 0, columns = 0;
            foreach (string stroke in (JArray)example["strokes"])
            {
                if (count > 0) breaks.Add(count);
                foreach (var line in stroke.Split('\n'))
                {
                    var row = line.Split((char[])null, StringSplitOptions.RemoveEmptyEntries);
                    if (row.Length == 0) continue;
                    if (count++ > 0 && row.Length != columns) throw new InvalidDataException("An example must be rows of equally many numbers.");
                    columns = row.Length;
                    for (var i = 0; i < columns; i++) (timed && i == 0 ? times : points).Add(double.Parse(row[i], NumberStyles.Float, CultureInfo.InvariantCulture));
                }
            }
            if (points.Count == 0) throw new InvalidDataException("An example has no points.");
            return new Samples { Points = points.ToArray(), Times = timed ? times.ToArray() : null, Breaks = breaks.ToArray(), Count = count };
        }

        /// <summary>The indices of each stroke's points.</summary>
        public IEnumerable<IEnumerable<int>> Strokes()
        {
            var cuts = new long[] { 0 }.Concat(Breaks).Concat(new long[] { Count }).ToArray();
            return cuts.Skip(1).Select((stop, i) => Enumerable.Range((int)cuts[i], (int)(stop - cuts[i])));
        }

        /// <summary>Converts it to the pack file's format. It must have times.</summary>
        public JObject Written()
        {
            Func<int, string> row = i => string.Join(" ", new[] { Times[i] - Times[0] }
                .Concat(new ArraySegment<double>(Points, i * Dimensions, Dimensions))
                .Select(number => number.ToString("0.######", CultureInfo.InvariantCulture))) + "\n";
            return new JObject { ["timed"] = true, ["strokes"] = new JArray(Strokes().Select(stroke => string.Concat(stroke.Select(row)))) };
        }
    }
}
