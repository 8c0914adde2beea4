using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Tdg
{
    /// <summary>Recognises in the game's own process. Players may add examples, which have a file of their own.</summary>
    public sealed class InGameClient : CoreSession
    {
        const int MostRecorded = 500; // examples; the same limit as tdg bridge

        PackFile pack = PackFile.Empty(), recorded = PackFile.Empty();
        string recordedPath;
        // The gestures whose new examples are being learned.
        readonly List<string> unannounced = new List<string>();

        public InGameClient(double budgetMs = 1) : base(budgetMs) { BridgeVersion = "0.1.0"; }

        public string[] Gestures => pack.Gestures.Union(recorded.Gestures).ToArray();

        /// <summary>The first pack is ready when this returns. A later one is learned in the frames' spare time.</summary>
        /// <param name="examplesPath">The JSON file in which recorded examples are kept.</param>
        public void Open(PackFile file, string examplesPath)
        {
            pack = file;
            recordedPath = examplesPath;
            ReadRecorded();
            try { Swap(pack, recorded); }
            catch (DllNotFoundException) { Complain("The package has no library for this platform. Turn Start Bridge off to use OSC."); }
        }

        /// <summary>A gesture's first example, or null.</summary>
        public Samples ExampleOf(string gesture) { return ExamplesOf(gesture).FirstOrDefault(); }

        public bool YUp => pack.YUp;

        public override void RequestGestures() { TellListed(Gestures); }

        public override void ForgetExamples(string gesture)
        {
            if (recordedPath != null) Change(() => recorded.Remove(gesture));
        }

        protected override void Update(double now)
        {
            base.Update(now);
            if (Learning) return;
            foreach (var gesture in unannounced) TellRecorded(gesture, ExamplesOf(gesture).Count());
            unannounced.Clear();
        }

        protected override void OnExample(Samples drawing)
        {
            var gesture = Recording;
            Recording = "";
            var kept = Change(() =>
            {
                if (drawing == null) throw new InvalidDataException("The drawing was only a click.");
                if (recorded.Gestures.Sum(each => recorded.ExamplesOf(each).Count) >= MostRecorded)
                    throw new InvalidDataException($"A game keeps at most {MostRecorded} recorded examples.");
                recorded.Add(gesture, drawing);
            });
            if (kept) unannounced.Add(gesture);
            else TellRecorded(gesture, 0);
        }

        IEnumerable<Samples> ExamplesOf(string gesture) { return pack.ExamplesOf(gesture).Concat(recorded.ExamplesOf(gesture)); }

        bool Change(Action change)
        {
            if (!ReadRecorded()) return false; // another component may share the file
            try
            {
                change();
                recorded.Save(recordedPath);
            }
            catch (Exception error) when (IsAboutTheFile(error))
            {
                Complain("Could not change the recorded examples. " + error.Message);
                ReadRecorded();
                return false;
            }
            if (Connected) Swap(pack, recorded);
            return true;
        }

        bool ReadRecorded()
        {
            var yaml = Path.ChangeExtension(recordedPath, ".yaml");
            var known = recorded ?? PackFile.Empty();
            recorded = PackFile.Empty(pack.Device, pack.YUp);
            try
            {
                var found = File.Exists(recordedPath) ? known.Reread(recordedPath)
                    : File.Exists(yaml) ? RecordedYaml.Parse(File.ReadAllText(yaml)) : recorded;
                if (found.Dimensions != 0 && pack.Dimensions != 0 && found.Dimensions != pack.Dimensions)
                    throw new InvalidDataException("They do not fit the pack.");
                recorded = found;
                return true;
            }
            catch (Exception error) when (IsAboutTheFile(error))
            {
                Complain($"The examples in {recordedPath} are left out. {error.Message}");
                return false;
            }
        }

        static bool IsAboutTheFile(Exception error) { return error is IOException || error is InvalidDataException || error is UnauthorizedAccessException; }
    }
}
